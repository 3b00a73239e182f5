find_package(wxWidgets 3.2 REQUIRED COMPONENTS base)
switchback_library(text PUBLIC switchback_core PRIVATE ${wxWidgets_LIBRARIES})
target_include_directories(switchback_text SYSTEM PRIVATE ${wxWidgets_INCLUDE_DIRS})
target_compile_definitions(switchback_text PRIVATE ${wxWidgets_DEFINITIONS} wxUSE_GUI=0)
