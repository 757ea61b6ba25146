"""Training the RotatE vectors. Only `trainer` imports PyTorch."""
