"""VLM Arena: find out what vision-language models really see."""
