"""The web app: its server, its controls and the components that move."""
