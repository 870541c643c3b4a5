"""What runs inside each side's pytest.

The code under test may be another fastmines, so this folder is copied out under another name,
with the compiled switch beside it. Its modules import one another relatively, and no fastmines.
"""
