"""Works out from the tree which files a section is about."""
