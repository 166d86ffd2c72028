"""Plain data in, charts and pictures out. Nothing here knows about Streamlit."""
