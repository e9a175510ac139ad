// What each segment of a traced build starts by calling. `backend/src/build/translate/flow/` writes those calls.
//
// The caller has pushed rax and rcx, and has put the segment's address and its table in them. No register and no flag
// may change, as the compiler knows nothing of the call. `Saved` in the device's hooks.rs is what lies on the stack.
#include "hooks.h"

#ifdef __x86_64__
static_assert(offsetof(Running, is_followed) == 40);

asm(R"(
    .section .text.__grader_flow, "ax", @progbits
    .globl __grader_flow
    .hidden __grader_flow
    .type __grader_flow, @function
__grader_flow:
    pushq %rcx
    movq __grader_running@gottpoff(%rip), %rcx
    movq %fs:40(%rcx), %rcx
    jrcxz 1f
    jmp 3f
1:  popq %rcx
2:  movq 8(%rsp), %rcx
    movq 16(%rsp), %rax
    ret $16

3:  pushq %rax
    lahf
    seto %al
    .irp register, rax, rdx, rsi, rdi, r8, r9, r10, r11, rbx, rbp
    pushq %\register
    .endr
    movq %rsp, %rbx
    subq $256, %rsp
    andq $-16, %rsp
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\number, 16 * \number(%rsp)
    .endr
    movq __grader_running@gottpoff(%rip), %rdi
    movq %fs:(%rdi), %rdi
    movq %rbx, %rsi
    call graderSegment@PLT
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps 16 * \number(%rsp), %xmm\number
    .endr
    movq %rbx, %rsp
    .irp register, rbp, rbx, r11, r10, r9, r8, rdi, rsi, rdx, rax
    popq %\register
    .endr
    addb $127, %al
    sahf
    leaq 16(%rsp), %rsp
    jmp 2b
    .size __grader_flow, . - __grader_flow
    .text
)");
#endif
