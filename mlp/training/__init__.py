"""Settings, presets and the resumable trainer."""
