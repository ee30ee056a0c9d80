"""The science of VLM Arena, usable without the app, torch, Gradio or a database."""
