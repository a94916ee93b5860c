"""From a score to an encoded film."""
