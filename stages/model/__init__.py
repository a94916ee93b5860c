"""What a character is: its body plan, skeleton, layers and motion, and how it is posed."""
