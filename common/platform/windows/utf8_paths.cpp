// Makes std::filesystem::path read a narrow string as UTF-8, which is how it writes one. Before GCC
// 12.3 it reads by the C locale, so the linker sends that conversion here: see CMakeLists.txt.
#include <codecvt>
#include <locale>

namespace switchback {

std::codecvt_base::result decode_path(
    const void* /*facet*/, std::mbstate_t& state, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end,
    wchar_t*& to_next) asm("__wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_");

std::codecvt_base::result decode_path(const void* /*facet*/, std::mbstate_t& state,
                                      const char* from, const char* from_end,
                                      const char*& from_next, wchar_t* to, wchar_t* to_end,
                                      wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end,
                                               to_next);
}

}  // namespace switchback
