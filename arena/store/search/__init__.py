"""Finding answers, for History and for exports."""
