#pragma once

namespace freshet::cli {

/// For a writer that stays: large blocks go back to the system as soon as they are freed. Call it before any thread
/// starts.
///
/// Left to itself, glibc keeps what each background rebuild has freed, in the arena of that rebuild's thread.
void return_freed_memory_promptly();

}  // namespace freshet::cli
