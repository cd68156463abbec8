"""From a learning system's download to `submitted/`, and from marks back to its sheet."""
