std = "lua54"
max_line_length = 120
-- A rule takes (match, event) whether or not it needs both.
unused_args = false
files["client-sdk/love"] = { std = "luajit+love" }
-- A stored sample stays as it was written.
exclude_files = { "tests/samples" }
