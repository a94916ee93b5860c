"""`rigc pose`: where loose parts lie in a picture, and in what order."""
