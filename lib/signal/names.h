/* This library compiles in the core's errors, arenas and options. Included before every source,
 * these names keep its copies apart from librogsure's when a program links both archives. */
#ifndef RGS_SIGNAL_NAMES_H
#define RGS_SIGNAL_NAMES_H

#define rogsure_config rogsure_signal_config
#define rogsure_config_create rogsure_signal_config_create
#define rogsure_config_free rogsure_signal_config_free
#define rogsure_config_on_cancel rogsure_signal_config_on_cancel
#define rogsure_config_set rogsure_signal_config_set
#define rogsure_config_set_double rogsure_signal_config_set_double
#define rogsure_config_set_int rogsure_signal_config_set_int
#define rogsure_last_error rogsure_signal_last_error
#define rogsure_option_count rogsure_signal_option_count
#define rogsure_option_describe rogsure_signal_option_describe

/* Not exported. */
#define rogsure_config_on_log rgs_signal_config_on_log
#define rogsure_config_on_progress rgs_signal_config_on_progress
#define rogsure_config_set_list rgs_signal_config_set_list
#define rogsure_status_text rgs_signal_status_text
#define rgs_alloc rgs_signal_alloc
#define rgs_alloc_raw rgs_signal_alloc_raw
#define rgs_arena_free rgs_signal_arena_free
#define rgs_arena_move rgs_signal_arena_move
#define rgs_check_count rgs_signal_check_count
#define rgs_check_length rgs_signal_check_length
#define rgs_clone rgs_signal_clone
#define rgs_median rgs_signal_median
#define rgs_option_find rgs_signal_option_find
#define rgs_option_integer rgs_signal_option_integer
#define rgs_option_is rgs_signal_option_is
#define rgs_option_name rgs_signal_option_name
#define rgs_option_number rgs_signal_option_number
#define rgs_option_or rgs_signal_option_or
#define rgs_option_per_view rgs_signal_option_per_view
#define rgs_select rgs_signal_select
#define rgs_set_error rgs_signal_set_error
#define rgs_setting_copy rgs_signal_setting_copy
#define rgs_setting_parse rgs_signal_setting_parse

#endif
