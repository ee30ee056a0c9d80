"""Data in and out: exports, imports, backups and a Space's folder."""
