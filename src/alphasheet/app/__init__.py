"""The app: one page (`page/`), and one function behind it (`respond`)."""
