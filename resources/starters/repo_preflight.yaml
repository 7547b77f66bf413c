apiVersion: colossus.dev/v1alpha1
kind: Workflow
metadata:
  name: repo-preflight
  version: 1.0.0
  description: Check a Git repository for conflict markers and leftovers, then sign it off. Needs no model.
inputs:
  type: object
  additionalProperties: false
  properties:
    block_on:
      title: Block on
      description: What stops the sign-off. Everything that is found is reported either way.
      type: string
      enum: [conflict markers, conflict markers and TODOs]
      default: conflict markers
    must_have:
      title: Files that must exist
      type: array
      maxItems: 20
      items: { type: string, minLength: 1, examples: [CHANGELOG.md] }
    sign_off:
      title: Ask me to sign off
      type: boolean
      default: true
outputs:
  type: object
  required: [findings]
  x-report: [/blocked, /ready, /findings]
capabilities: [git.status, filesystem.search, repo.file_summary]
maxConcurrency: 4
stepBudget: 40
steps:
  - id: checks
    type: parallel
    max_concurrency: 4
    branches:
      - - id: status
          type: tool
          tool: git.status
          arguments: {}
      - - id: conflicts
          type: tool
          tool: filesystem.search
          arguments: { pattern: "^(<{7}|>{7}) ", max_matches: 20 }
      - - id: todos
          type: tool
          tool: filesystem.search
          arguments: { pattern: '\b(TODO|FIXME)\b', max_matches: 20 }
      - - id: files-listed
          type: condition
          expression: exists(/inputs/must_have)
          then:
            - id: each-file
              type: foreach
              items: /inputs/must_have
              max_items: 20
              steps:
                - id: file
                  type: tool
                  tool: repo.file_summary
                  arguments: { path: { $from: /item }, max_lines: 1 }
          otherwise: []

  - id: findings
    type: emit
    value:
      status: { $from: /steps/checks/0/steps/status/text }
      conflicts: { $from: /steps/checks/1/steps/conflicts/text }
      todos: { $from: /steps/checks/2/steps/todos/text }

  - id: anything-blocking
    type: condition
    expression: >-
      /steps/findings/conflicts != ""
      || /inputs/block_on == "conflict markers and TODOs" && /steps/findings/todos != ""
    then:
      - id: blocked
        type: emit
        value: Not ready. Fix what the findings list, then run this again.
    otherwise:
      - id: sign-off-wanted
        type: condition
        expression: "!(/inputs/sign_off == false)"
        then:
          - id: sign-off
            type: approval
            prompt: Nothing blocks this repository. Sign it off?
        otherwise: []
      - id: ready
        type: emit
        value: Ready to ship.
