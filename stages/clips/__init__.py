"""Animations as GIFs, sheets and videos."""
