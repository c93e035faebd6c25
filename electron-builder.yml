appId: app.oddflow.desktop
productName: Oddflow
copyright: The Oddflow authors
icon: resources/icon.png

directories:
  output: release
  buildResources: resources

# Everything is bundled into dist, so nothing comes from node_modules and nothing needs a rebuild.
npmRebuild: false
files:
  - dist/**
  - '!dist/node/start.cjs'
  - LICENSE

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  resetAdHocDarwinSignature: true

# Oddflow never looks for updates.
publish: null
# The deb and rpm targets insist on the key. Their address is the manual that they install.
extraMetadata: { homepage: '' }
artifactName: ${name}-${version}-${os}-${arch}.${ext}

# Cases are Oddflow's own. For captures it only offers itself, below and in resources/installer.nsh.
fileAssociations:
  - ext: oddflow
    name: Oddflow case
    description: Oddflow case
    mimeType: application/x-oddflow-case
    role: Viewer
    rank: Owner

# No AppImage: where user namespaces are restricted, its launcher switches the sandbox off.
# The deb and the rpm install an AppArmor profile that grants them.
linux:
  target: [deb, rpm, tar.gz]
  category: Network
  executableName: oddflow-desktop
  icon: resources/icon.svg
  extraFiles: [README.md, CHANGELOG.md, docs]
  syncDesktopName: true
  maintainer: The Oddflow authors
  synopsis: Finds what is unusual in network traffic
  mimeTypes: [application/vnd.tcpdump.pcap, application/x-pcapng]

# Electron links GBM and ALSA, which electron-builder's own lists lack.
deb:
  fpm: [--depends=libgbm1, --depends=libasound2t64 | libasound2, --url=file:///opt/Oddflow/README.md]
rpm:
  fpm:
    - --depends=libgbm.so.1()(64bit)
    - --depends=libasound.so.2()(64bit)
    - --url=file:///opt/Oddflow/README.md
    # Those links would clash with any other app on the same Electron.
    - --rpm-rpmbuild-define=_build_id_links none

mac:
  target: dmg
  category: public.app-category.utilities
  fileAssociations:
    - { ext: [pcap, pcapng, cap], name: Packet capture, role: Viewer, rank: Alternate }

win:
  target: nsis

# File associations need a per-machine install.
nsis:
  perMachine: true
  oneClick: false
  include: resources/installer.nsh
