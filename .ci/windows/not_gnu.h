/* Read before all else, this takes compiler.h through its branch for compilers other than GNU's.
   MinGW's own headers need the GNU macros, so they come first. */
#include <Python.h>
#include <intrin.h>
#include <setjmp.h>

#define CYTHON_INLINE inline

#pragma push_macro("__GNUC__")
#undef __GNUC__
#undef __GCC_ASM_FLAG_OUTPUTS__
#include "compiler.h"
#pragma pop_macro("__GNUC__")
