# go run ./packaging runs this, and then adds the packages for ab.
version: 2
project_name: deskhand

builds:
  - &program
    id: swx
    main: ./cmd/swx
    binary: swx
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [windows_amd64, linux_amd64]
  - <<: *program
    id: pup
    main: ./cmd/pup
    binary: pup
  # These are vetted, but no test runs them.
  - &untested
    <<: *program
    id: swx-untested
    targets: [linux_arm64, darwin_amd64, darwin_arm64]
    skip: "{{ .Env.TESTED_ONLY }}"
  - <<: *untested
    id: pup-untested
    main: ./cmd/pup
    binary: pup

archives:
  - id: programs
    name_template: "deskhand_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides: [{ goos: windows, formats: [zip] }]
    files: [README.md, CHANGELOG.md, LICENSE, docs, examples/sheave-block, examples/*.json, completions]
  - id: skills
    meta: true
    name_template: "deskhand-skills_{{ .Version }}"
    files: [LICENSE, skills/*/SKILL.md]

nfpms:
  - formats: [deb]
    maintainer: The deskhand project
    description: |
      Lets AI agents and scripts use SOLIDWORKS designs and a browser
      without disturbing the person at the desk.
    license: MIT
    section: utils
    suggests: [chromium]
    contents:
      - { src: completions/swx.bash, dst: /usr/share/bash-completion/completions/swx }
      - { src: completions/pup.bash, dst: /usr/share/bash-completion/completions/pup }
      - { src: completions/swx.zsh, dst: /usr/share/zsh/vendor-completions/_swx }
      - { src: completions/pup.zsh, dst: /usr/share/zsh/vendor-completions/_pup }
      - { src: completions/*.fish, dst: /usr/share/fish/vendor_completions.d/ }
      - { src: LICENSE, dst: /usr/share/doc/deskhand/copyright }
      - { src: docs, dst: /usr/share/doc/deskhand/docs, type: tree }
      - { src: examples/sheave-block, dst: /usr/share/doc/deskhand/examples/sheave-block, type: tree }

checksum:
  name_template: checksums.txt
snapshot:
  version_template: "{{ .Env.VERSION }}"
changelog:
  disable: true
