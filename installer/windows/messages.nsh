; The Chinese is machine-made.
!macro Say name english chinese
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend

!insertmacro Say ScopeTitle "Install FaultLens ${VERSION}" "安装 FaultLens ${VERSION}"
!insertmacro Say ScopeSubtitle "Who will use it on this computer?" "请选择本机上的使用者。"
!insertmacro Say ForMe "Only me (needs no administrator)" "仅当前用户（无需管理员权限）"
!insertmacro Say ForAll "All users (needs an administrator)" "所有用户（需要管理员权限）"
!insertmacro Say NoNetwork "Everything is inside this installer, and no network is needed. An earlier version is replaced. Your workspace, models and settings are kept." "安装包已包含全部组件，无需联网。旧版本将被替换，工作区、模型和设置均会保留。"
!insertmacro Say OpenWithOption "Offer in “Open with” for HDF5 files" "加入 HDF5 文件的“打开方式”"
!insertmacro Say PathOption "Put the faultlens command on the PATH" "将 faultlens 命令加入 PATH"
!insertmacro Say MonitorOption "Open at log-on, and resume monitoring" "登录时自动启动并恢复监测"
!insertmacro Say ArchiveType "HDF5 archive" "HDF5 数据文件"
!insertmacro Say Unpacking "Unpacking the libraries…" "正在解压程序库…"
!insertmacro Say Finished "FaultLens is in the Start menu. Press F1 in it for the manual.$\r$\n$\r$\nTo prove this installation, open a new command prompt and run: faultlens selftest" "可从“开始”菜单启动 FaultLens，按 F1 查看手册。$\r$\n$\r$\n如需验证安装，请打开新的命令提示符并运行：faultlens selftest"
!insertmacro Say DataStays "FaultLens will be removed from this folder. Your workspace, models and settings are kept." "将从以下文件夹卸载 FaultLens。工作区、模型和设置均会保留。"
!insertmacro Say StillRunning "FaultLens is running. Close its window and stop its monitors, then try again." "FaultLens 正在运行。请关闭其窗口并停止监测，然后重试。"
!insertmacro Say NeedsAdministrator "Changing an installation for all users needs an administrator." "为所有用户安装或卸载需要管理员权限。"
!insertmacro Say FolderTaken "This folder holds another program's “runtime” folder. Run setup again, and choose an empty folder." "此文件夹中已有其他程序的“runtime”文件夹。请重新运行安装程序并选择空文件夹。"
!insertmacro Say NotUnpacked "FaultLens could not be unpacked, and nothing was changed. Check that the disk has 1.2 GB free, and that you may write to the folder." "无法解压 FaultLens，未做任何更改。请确认磁盘有 1.2 GB 可用空间，且对该文件夹有写入权限。"
!insertmacro Say OldWindows "FaultLens needs Windows 10 or 11." "FaultLens 需要 Windows 10 或 11。"
