"""Files and tables in, validated records out."""
