# Writes to OUTPUT the definition of `embedded_assets`, holding the files that ASSETS lists.
set(entries "")
foreach(path IN LISTS ASSETS)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "      {\"${path}\", \"${escaped}\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"common/assets/assets.h\"

std::span<const switchback::Asset> switchback::embedded_assets() {
  using namespace std::string_view_literals;
  static constexpr Asset kAssets[] = {
${entries}  };
  return kAssets;
}
")
