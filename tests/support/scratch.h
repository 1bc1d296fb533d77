// A temporary folder for a test's files, removed when the program ends.
#ifndef TBX_TESTS_SCRATCH_H
#define TBX_TESTS_SCRATCH_H

const char *scratch_folder(void);

// Writes a file, making the folders in `name`. The path returned lasts until the next call.
const char *scratch_write(const char *name, const char *text);

#endif
