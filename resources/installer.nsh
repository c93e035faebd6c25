; Offers Oddflow under "Open with" for captures, and leaves their default program alone.
; electron-builder's own file associations would take the default, and not give it back.

!define CAPTURE_CLASS "Oddflow.Capture"
!define WIRESHARK_CLASS "wireshark-capture-file"

!macro offerToOpen EXTENSION
  WriteRegStr SHELL_CONTEXT "Software\Classes\.${EXTENSION}\OpenWithProgids" "${CAPTURE_CLASS}" ""

  ; The installer of Oddflow 0.1 made this class the default, and its uninstaller leaves it so.
  ReadRegStr $0 SHELL_CONTEXT "Software\Classes\.${EXTENSION}" ""
  ${if} $0 == "${EXTENSION} capture"
    ReadRegStr $0 HKCR "${WIRESHARK_CLASS}\shell\open\command" ""
    ${if} $0 == ""
      DeleteRegValue SHELL_CONTEXT "Software\Classes\.${EXTENSION}" ""
    ${else}
      WriteRegStr SHELL_CONTEXT "Software\Classes\.${EXTENSION}" "" "${WIRESHARK_CLASS}"
    ${endif}
  ${endif}
!macroend

!macro withdrawOffer EXTENSION
  DeleteRegValue SHELL_CONTEXT "Software\Classes\.${EXTENSION}\OpenWithProgids" "${CAPTURE_CLASS}"
!macroend

!macro forEachCapture ACTION
  !insertmacro ${ACTION} pcap
  !insertmacro ${ACTION} pcapng
  !insertmacro ${ACTION} cap
!macroend

!macro customInstall
  WriteRegStr SHELL_CONTEXT "Software\Classes\${CAPTURE_CLASS}" "" "Packet capture"
  WriteRegStr SHELL_CONTEXT "Software\Classes\${CAPTURE_CLASS}\DefaultIcon" "" "$appExe,0"
  WriteRegStr SHELL_CONTEXT "Software\Classes\${CAPTURE_CLASS}\shell\open\command" "" '"$appExe" "%1"'
  Push $0
  !insertmacro forEachCapture offerToOpen
  Pop $0
  ; SHCNE_ASSOCCHANGED, or Explorer would notice only after the next logon.
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

!macro customUnInstall
  !insertmacro forEachCapture withdrawOffer
  DeleteRegKey SHELL_CONTEXT "Software\Classes\${CAPTURE_CLASS}"
!macroend
