"""What every other package shares. Nothing here imports a heavy library at load."""
