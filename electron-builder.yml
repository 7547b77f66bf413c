appId: app.repertoire.desktop
productName: Repertoire
directories:
  output: release
  buildResources: resources/icons
files:
  - dist/**
  - resources/**
  - "!resources/{icons,completion,python/tests}"
  # SQLite's sources, and its builds for other systems.
  - "!node_modules/@photostructure/sqlite/{src,doc,prebuilds}"
  - node_modules/@photostructure/sqlite/prebuilds/${platform}-*/**
  # esbuild's command, which its install script makes into a second copy of the binary.
  - "!node_modules/esbuild/bin"
  # From a pattern, the builder would drop the .d.ts files, which the editor reads.
  - { from: out, to: out, filter: ["**/*", "!compiled"] }
# Python and the sandbox read these as ordinary files, and neither an addon nor esbuild can start from an archive.
asarUnpack:
  - resources/**
  - node_modules/{esbuild,@esbuild}/**
  - "**/*.node"
# SQLite ships N-API builds that fit every Electron.
npmRebuild: false
publish: null

electronFuses:
  runAsNode: false
  enableCookieEncryption: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  # Flipping fuses breaks the signature, without which Apple silicon refuses to start the app.
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.developer-tools
win:
  target: nsis
nsis:
  oneClick: false
linux:
  target: [AppImage, deb]
  category: Development
  # Leaves the name `repertoire` to the command line.
  executableName: repertoire-app
  syncDesktopName: true
  maintainer: The Repertoire contributors
  # It is copied over the builder's AppRun, which may add --no-sandbox.
  extraFiles:
    - { from: scripts/AppRun, to: AppRun }
toolsets:
  # With the default, the desktop entry passes --no-sandbox, and the AppImage needs libfuse2, which Ubuntu lacks.
  appimage: 1.0.3
deb:
  # Only some programs need these.
  recommends:
    - bubblewrap
    - python3 (>= 3.11)
    - python3-venv
    - git
