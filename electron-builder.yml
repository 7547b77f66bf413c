appId: app.repertoire.desktop
productName: Repertoire
directories:
  output: release
  buildResources: resources/icons
files:
  - out/**
  - dist/**
  - resources/**
  - "!resources/{icons,completion,python/tests}"
  # SQLite's sources, and its builds for other systems.
  - "!node_modules/@photostructure/sqlite/{src,doc,prebuilds}"
  - node_modules/@photostructure/sqlite/prebuilds/${platform}-*/**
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
  # Naming any dependency replaces the builder's own list, so Electron's are repeated here.
  depends:
    - bubblewrap
    - python3 (>= 3.11)
    - python3-venv
    - git
    - libgtk-3-0
    - libnotify4
    - libnss3
    - libxss1
    - libxtst6
    - xdg-utils
    - libatspi2.0-0
    - libuuid1
    - libsecret-1-0
