"""The set: its shapes, surfaces and light."""
