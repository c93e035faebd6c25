name: Installers

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  installer:
    strategy:
      fail-fast: false
      matrix:
        # Each builds for its own processor, so that every package is also run.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      SMOKE: npx vitest run tests/desktop/smoke.test.ts --reporter=verbose
      CSC_IDENTITY_AUTO_DISCOVERY: 'false'
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: npm ci
      - run: npx install-electron

      - name: Check that a checkout with core.autocrlf is well formatted
        if: runner.os == 'Windows'
        run: npx prettier --check .

      # Ubuntu's restriction of user namespaces stays on. This is the remedy that `npm start` prints.
      - name: Prepare Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq rpm xvfb libgtk-3-0t64 libnss3 libgbm1 libasound2t64
          sudo chown root node_modules/electron/dist/chrome-sandbox
          sudo chmod 4755 node_modules/electron/dist/chrome-sandbox
          echo "SMOKE=xvfb-run -a -s '-screen 0 1440x900x24' $SMOKE" >> "$GITHUB_ENV"

      - name: A whole job in real Electron
        run: eval "$SMOKE -t 'real Electron'"

      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: oddflow-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: |
            release/*.deb
            release/*.rpm
            release/*.tar.gz
            release/*.dmg
            release/*.exe

      - name: Install on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y -qq ./release/*.deb
          echo "APP=/opt/Oddflow/oddflow-desktop" >> "$GITHUB_ENV"
      - name: Install on macOS
        if: runner.os == 'macOS'
        run: |
          hdiutil attach release/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Oddflow.app" /Applications/Oddflow.app
          echo "APP=/Applications/Oddflow.app/Contents/MacOS/Oddflow" >> "$GITHUB_ENV"
      - name: Install on Windows, where captures must keep their default program
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $key = 'HKLM:\Software\Classes\.pcap'
          New-Item $key -Value 'another-program' -Force
          Start-Process (Get-Item release/*.exe).FullName /S -Wait
          if ((Get-Item $key).GetValue('') -ne 'another-program') { throw 'The installer took .pcap' }
          if ((Get-Item "$key\OpenWithProgids").Property -notcontains 'Oddflow.Capture') { throw 'No Open with' }
          "APP=$env:ProgramFiles\Oddflow\Oddflow.exe" >> $env:GITHUB_ENV

      - name: A whole job in the installed app
        run: |
          export ODDFLOW_INSTALLED="${APP:?}"
          eval "$SMOKE -t 'installed app'"

      # Only the inspector lets a test answer the save dialog. The packages were uploaded before this change.
      - name: The same with its exports
        run: |
          fuse=(node node_modules/@electron/fuses/dist/bin.js write --app "$APP" EnableNodeCliInspectArguments=on)
          if [ "$RUNNER_OS" = Linux ]; then sudo env PATH="$PATH" "${fuse[@]}"; else "${fuse[@]}"; fi
          if [ "$RUNNER_OS" = macOS ]; then codesign --force --deep --sign - /Applications/Oddflow.app; fi
          export ODDFLOW_INSPECTABLE="$APP"
          eval "$SMOKE -t 'inspectable app'"
