pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
switchback_library(authority PUBLIC switchback_gear switchback_proto switchback_net switchback_platform
                   PRIVATE PkgConfig::utf8proc)
