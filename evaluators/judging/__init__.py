"""Five kinds of judgment: what a judge is asked, and how its reply is read."""
