# Completion for repertoire in zsh. Source it after compinit.
_repertoire() {
  local line
  local -a lines values
  lines=("${(@f)$(repertoire __complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
  if [[ $lines[1] == files ]]; then
    _files
    return
  fi
  for line in "${(@)lines[2,-1]}"; do
    values+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}:${line#*$'\t'}")
  done
  _describe -V repertoire values
}
compdef _repertoire repertoire
