"""The rules that propose a Layout. `propose.py` lists them in order."""
