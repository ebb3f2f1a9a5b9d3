# shellcheck shell=bash
# Bash completion for cusynccheck. Where it offers nothing, bash completes file names.

_cusynccheck() {
    local -A options_of
    local rules
    # @TABLES@
    local current=$2 previous=$3 command=check word words='' listed=''
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $word =~ ^[a-z]+$ && -n ${options_of[$word]-} ]]; then
            command=$word
            break
        fi
    done
    # Bash splits --option=value into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

    case $previous in
    --format) words='text concise json sarif github gitlab' ;;
    --color) words='auto always never' ;;
    --fail-on) words='note warning error never' ;;
    --status) words='new open fixed reopened' ;;
    --cuda-path) words=builtin ;;
    --base) words=$(git for-each-ref --format='%(refname:short)' 2>/dev/null) ;;
    --select | --ignore | --rule)
        words=$rules
        listed=${current%"${current##*,}"}
        ;;
    *)
        if [[ $current == -* ]]; then
            words=${options_of[$command]}
        elif [[ $command == explain || $command == repro ]]; then
            words=$rules
        elif [[ $command == triage && $previous != triage ]]; then
            words='confirmed false-positive intended unreviewed'
        elif ((COMP_CWORD == 1)); then
            words=${!options_of[*]}
            mapfile -t COMPREPLY < <(compgen -f -- "$current")
            compopt -o filenames 2>/dev/null
        fi
        ;;
    esac
    # Not `compgen -W`, which would expand whatever a branch is named.
    local -a candidates
    read -r -d '' -a candidates <<<"$words"
    for word in "${candidates[@]}"; do
        [[ $listed$word != "$current"* ]] || COMPREPLY+=("$listed$word")
    done
}

complete -o default -F _cusynccheck cusynccheck
