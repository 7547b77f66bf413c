# Completion for repertoire in bash. Where nothing fits, bash offers file names.
_repertoire() {
  local value
  COMPREPLY=()
  while IFS=$'\t' read -r value _; do
    COMPREPLY+=("$(printf %q "$value")")
  done < <(repertoire __complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | tail -n +2)
}
complete -o default -F _repertoire repertoire
