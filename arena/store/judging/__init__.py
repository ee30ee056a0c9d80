"""What a judge is asked, and what it said."""
