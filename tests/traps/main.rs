//! Traps, interrupts and the timer, on the real instructions. The host runs only the harness's part.
#![cfg_attr(target_os = "none", no_std, no_main, feature(asm_experimental_arch))]

#[cfg(target_os = "none")]
mod contexts;
#[cfg(target_os = "none")]
mod interrupting;
#[cfg(target_os = "none")]
mod probes;
#[cfg(target_os = "none")]
mod switching;
#[cfg(target_os = "none")]
mod timing;
#[cfg(cpu = "v8")]
mod v8;
#[cfg(cpu = "v9")]
mod v9;
#[cfg(target_os = "none")]
mod windows;

use core::hint::black_box;
use hotcore::rt::trap::Kind;
#[cfg(cpu = "v8")]
use v8::{devices, faults, interrupted};
#[cfg(cpu = "v9")]
use v9::{faults, interrupted};

hotcore::tests! {
    #[should_panic(expected = "aab 7")]
    #[timeout(30)]
    fn an_expected_message_may_span_arguments() {
        panic!("{:2000}a{}b {}", "", black_box("aa"), black_box(7));
    }

    #[cfg_attr(all(), timeout(30), cfg_attr(not(any()), should_panic(expected = "as asked")),)]
    #[cfg_attr(any(), should_trap(MISALIGNED))]
    fn an_attribute_may_have_a_condition() {
        panic!("as asked");
    }

    fn a_test_may_return_a_result() -> Result<(), core::num::ParseIntError> {
        assert_eq!(black_box("7").parse::<u8>()?, 7);
        Ok(())
    }

    #[cfg_attr(all(), timeout(30))]
    #[cfg_attr(any(), should_panic)]
    fn a_result_may_nest_and_have_attributes() -> Result<Result<(), u8>, &'static str> {
        assert_eq!(black_box("7").chars().next().ok_or("empty")?, '7');
        Ok(Ok(()))
    }

    #[cfg(any())]
    fn a_result_that_is_left_out_is_not_compiled() -> Absent {}

    #[cfg(cpu = "v8")]
    fn kinds_have_the_manuals_numbers_and_a_name() {
        let describe = |kind: Kind| (kind.number(), kind.name());
        assert_eq!(describe(Kind::DIVISION_BY_ZERO), (0x2a, "division by zero"));
        assert_eq!(describe(Kind::STORE_ERROR), (0x2b, "store error"));
        assert_eq!(describe(Kind::interrupt(14)), (0x1e, "interrupt"));
        assert_eq!(describe(Kind::software(4)), (0x84, "software trap"));
    }

    #[cfg(cpu = "v8")]
    #[should_panic(expected = "3 flushes the windows")]
    fn the_runtime_keeps_its_own_software_traps() {
        Kind::software(black_box(3));
    }

    #[cfg(not(cpu = "v8"))]
    fn kinds_have_the_manuals_numbers_and_a_name() {
        let describe = |kind: Kind| (kind.number(), kind.name());
        assert_eq!(describe(Kind::DIVISION_BY_ZERO), (0x28, "division by zero"));
        assert_eq!(describe(Kind::WRITE_PROTECTION), (0x6c, "write to read-only memory"));
        assert_eq!(describe(Kind::TICK), (0x4e, "interrupt"));
        assert_eq!(describe(Kind::software(3)), (0x103, "software trap"));
    }

    #[cfg(target_os = "none")]
    fn each_trap_reaches_its_handler_and_is_skipped() {
        faults::skip_each();
    }

    #[cfg(target_os = "none")]
    fn a_handler_enables_the_fpu_and_retries() {
        faults::enable_fpu_on_demand();
    }

    #[cfg(target_os = "none")]
    fn a_handler_may_trap() {
        faults::nest();
    }

    #[cfg(target_os = "none")]
    fn a_handler_may_switch_stacks() {
        switching::from_every_window();
    }

    #[cfg(cpu = "v8")]
    fn window_traps_keep_the_condition_codes() {
        v8::stacks::keep_the_condition_codes();
    }

    #[cfg(cpu = "v8")]
    fn a_deferred_float_exception_names_its_cause_and_is_skipped() {
        faults::skip_a_float_exception();
    }

    #[cfg(cpu = "v8")]
    #[should_trap(FP_IEEE_754)]
    fn a_float_exception_without_a_handler_is_fatal() {
        faults::raise_a_float_exception();
    }

    #[cfg(cpu = "v8")]
    fn mapped_code_runs_and_cannot_be_written() {
        faults::write_to_mapped_code();
    }

    #[cfg(cpu = "v9")]
    fn dirty_windows_are_cleaned() {
        faults::clean_a_window();
    }

    #[cfg(cpu = "v9")]
    fn a_handler_reads_and_writes_every_register() {
        v9::registers::read_and_write();
    }

    #[cfg(cpu = "v9")]
    fn a_handler_reaches_the_floats_of_a_handler() {
        v9::registers::of_a_handler();
    }

    #[cfg(cpu = "v9")]
    fn emulation_equals_the_instructions() {
        v9::emulated::equal_the_instructions();
    }

    #[cfg(cpu = "v9")]
    fn emulation_finishes_a_quad_in_a_delay_slot() {
        v9::software::quad_in_a_delay_slot();
    }

    #[cfg(cpu = "v9")]
    fn emulation_raises_enabled_exceptions() {
        v9::software::enabled_exceptions();
    }

    #[cfg(cpu = "v9")]
    fn emulation_loads_and_stores_quads() {
        v9::software::loads_and_stores();
    }

    #[cfg(cpu = "v9")]
    fn emulation_refuses_reserved_encodings() {
        v9::software::reserved_encodings();
    }

    #[cfg(cpu = "v9")]
    fn emulation_computes_with_the_fpu_off() {
        v9::software::with_the_fpu_off();
    }

    #[should_trap(DIVISION_BY_ZERO)]
    fn a_handler_may_decline() {
        faults::decline();
    }

    #[should_trap(MISALIGNED)]
    fn a_trap_without_a_handler_is_fatal() {
        faults::misalign();
    }

    #[cfg_attr(cpu = "v8", should_trap(INSTRUCTION_ACCESS))]
    #[cfg_attr(not(cpu = "v8"), should_trap(INSTRUCTION_TLB_MISS))]
    fn a_jump_to_null_is_fatal() {
        faults::jump_to_null();
    }

    #[should_overflow_stack]
    fn a_store_overflows_the_stack() {
        faults::push_for_ever();
    }

    #[should_overflow_stack]
    fn a_spill_overflows_the_stack() {
        faults::save_for_ever();
    }

    #[should_overflow_stack]
    fn a_frame_that_reaches_physical_address_0_overflows_the_stack() {
        faults::fill_a_frame::<{ (7 << 20) - 30_000 }>();
    }

    #[should_overflow_stack]
    fn a_frame_larger_than_the_stacks_address_overflows_it() {
        faults::fill_a_frame::<{ 8 << 20 }>();
    }

    #[should_overflow_stack]
    fn a_frame_of_a_gigabyte_overflows_the_stack() {
        faults::fill_a_frame::<{ 1 << 30 }>();
    }

    #[should_overflow_stack]
    fn a_handler_overflows_the_stack() {
        faults::trap_for_ever();
    }

    // Each of these three would fail the next, if its request outlived it.
    #[should_trap(interrupt(3))]
    fn an_interrupt_without_a_handler_is_fatal() {
        timing::request_unhandled();
    }

    #[cfg(target_os = "none")]
    #[should_panic(expected = "in the handler")]
    fn an_interrupts_handler_may_panic() {
        timing::panic_in_a_handler();
    }

    #[cfg(target_os = "none")]
    fn a_request_waits_while_interrupts_are_off() {
        timing::leave_a_request();
    }

    #[cfg(target_os = "none")]
    fn an_interrupt_preserves_every_register() {
        interrupted::registers();
    }

    #[cfg(target_os = "none")]
    fn deep_recursion_survives_interrupts() {
        interrupted::recursion();
    }

    #[cfg(target_os = "none")]
    fn float_kernels_survive_interrupts() {
        interrupted::kernels();
    }

    #[cfg(target_os = "none")]
    fn a_one_shot_timer_rings_once_and_not_early() {
        timing::one_shot();
    }

    #[cfg(target_os = "none")]
    fn a_delay_lasts_as_long_as_asked() {
        timing::delay();
    }

    #[cfg(target_os = "none")]
    fn a_periodic_timer_rings_until_cancelled() {
        timing::periodic();
    }

    #[cfg(target_os = "none")]
    fn each_level_reaches_its_own_handler() {
        timing::levels();
    }

    #[cfg(target_os = "none")]
    fn a_critical_section_defers_an_interrupt() {
        timing::critical_section();
    }

    #[cfg(target_os = "none")]
    fn contexts_switch_at_any_depth_of_calls() {
        contexts::switch_at_every_depth();
    }

    #[cfg(target_os = "none")]
    fn preempted_contexts_keep_their_floats() {
        contexts::preempt_floats();
    }

    #[should_overflow_stack]
    fn recursion_overflows_a_further_stack() {
        contexts::recurse_for_ever();
    }

    #[should_overflow_stack]
    fn a_large_frame_overflows_a_further_stack() {
        contexts::fill_a_large_frame();
    }

    #[cfg(target_os = "none")]
    fn a_local_on_a_further_stack_has_a_physical_address() {
        contexts::find_a_local_in_ram();
    }

    #[cfg(cpu = "v8")]
    fn plug_and_play_records_describe_the_devices() {
        devices::read_the_records();
    }

    #[cfg(cpu = "v8")]
    #[should_panic(expected = "no interrupt source 15")]
    fn the_line_that_nothing_masks_is_no_source() {
        hotcore::rt::interrupts::Source::new(15).attach(|| ());
    }

    #[cfg(cpu = "v8")]
    fn a_device_maps_and_ram_does_not() {
        devices::map_only_devices();
    }

    #[cfg(cpu = "v8")]
    fn a_devices_interrupt_reaches_its_handler_until_detached() {
        devices::interrupt_from_the_uart();
    }

    #[cfg(cpu = "v8")]
    fn time_goes_on_when_the_counter_wraps() {
        devices::outlast_the_counter();
    }
}
