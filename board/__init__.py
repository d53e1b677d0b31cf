"""The Streamlit interface: it words and draws what the engine works out."""
