"""The daily Speedfrog puzzle: generating, solving, checking and exporting."""
