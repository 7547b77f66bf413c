# Completion for repertoire in fish.
function __repertoire_complete
    set -l before (commandline -opc)
    set -l typed (commandline -ct)
    set -l lines (repertoire __complete -- $before[2..] "$typed" 2>/dev/null)
    if test "$lines[1]" = files
        __fish_complete_path "$typed"
    else
        string join \n -- $lines[2..]
    end
end
complete -c repertoire -f -k -a '(__repertoire_complete)'
