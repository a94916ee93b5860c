"""Bounded biharmonic weights."""
