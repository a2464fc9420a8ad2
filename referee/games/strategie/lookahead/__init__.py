"""What the SDK offers a Python bot that wants to look ahead in Stratégie."""
