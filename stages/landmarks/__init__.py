"""Sees a body's kind, facing, joints and limbs in a picture: small heads on frozen DINOv2."""
