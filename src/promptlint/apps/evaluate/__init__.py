"""Works out the values of expressions in source and data files, without running them."""
