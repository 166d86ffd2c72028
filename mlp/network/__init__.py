"""The textbook: layers, activations, initialisation, backpropagation and optimisers."""
