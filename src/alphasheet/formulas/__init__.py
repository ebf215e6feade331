"""The worksheet functions, whatever the host."""
