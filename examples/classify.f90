! Fits on unlabelled samples, then classifies new ones, from column-major arrays and with no copy.
!
!     gfortran classify.f90 $(pkg-config --libs rogsure)

! The part of the C API that this program uses.
module rogsure
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: rogsure_ok = 0, rogsure_error_option = 2

  interface
    type(c_ptr) function rogsure_last_error() bind(c)
      import
    end function
    integer(c_int) function rogsure_data_create(samples, data) bind(c)
      import
      integer(c_int64_t), value :: samples
      type(c_ptr), intent(out) :: data
    end function
    ! The library keeps `values`, so it is an address: an array could be passed as a temporary.
    integer(c_int) function rogsure_data_add_view_f64(data, values, features, row_stride, &
                                                      column_stride) bind(c)
      import
      type(c_ptr), value :: data, values
      integer(c_int64_t), value :: features, row_stride, column_stride
    end function
    integer(c_int) function rogsure_config_create(config) bind(c)
      import
      type(c_ptr), intent(out) :: config
    end function
    integer(c_int) function rogsure_config_set_int(config, name, number) bind(c)
      import
      type(c_ptr), value :: config
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int64_t), value :: number
    end function
    integer(c_int) function rogsure_fit(data, config, model) bind(c)
      import
      type(c_ptr), value :: data, config
      type(c_ptr), intent(out) :: model
    end function
    integer(c_int) function rogsure_model_uos(model, uos) bind(c)
      import
      type(c_ptr), value :: model
      type(c_ptr), intent(out) :: uos
    end function
    integer(c_int) function rogsure_predictor_create(uos, config, predictor) bind(c)
      import
      type(c_ptr), value :: uos, config
      type(c_ptr), intent(out) :: predictor
    end function
    integer(c_int) function rogsure_predict(predictor, data, labels, scores, samples) bind(c)
      import
      type(c_ptr), value :: predictor, data, scores
      integer(c_int32_t), intent(out) :: labels(*)
      integer(c_int64_t), value :: samples
    end function
    integer(c_int) function rogsure_accuracy(truth, labels, samples, accuracy) bind(c)
      import
      integer(c_int32_t), intent(in) :: truth(*), labels(*)
      integer(c_int64_t), value :: samples
      real(c_double), intent(out) :: accuracy
    end function
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
    ! Written out: given one abstract interface, gfortran 12 drops `value` from a second call.
    subroutine rogsure_data_free(data) bind(c)
      import
      type(c_ptr), value :: data
    end subroutine
    subroutine rogsure_config_free(config) bind(c)
      import
      type(c_ptr), value :: config
    end subroutine
    subroutine rogsure_model_free(model) bind(c)
      import
      type(c_ptr), value :: model
    end subroutine
    subroutine rogsure_uos_free(uos) bind(c)
      import
      type(c_ptr), value :: uos
    end subroutine
    subroutine rogsure_predictor_free(predictor) bind(c)
      import
      type(c_ptr), value :: predictor
    end subroutine
  end interface

contains

  function last_error() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(rogsure_last_error(), letters, [strlen(rogsure_last_error())])
    message = transfer(letters, repeat(' ', size(letters)))
  end function

  subroutine check(status)
    integer(c_int), intent(in) :: status
    if (status /= rogsure_ok) error stop last_error()
  end subroutine

end module

program classify
  use rogsure
  implicit none

  integer(c_int64_t), parameter :: clusters = 4, seen = 200, fresh = 100, total = seen + fresh
  real(c_double), target :: audio(total, 30), magnetic(total, 50)
  integer(c_int32_t) :: kinds(total), labels(fresh), sample
  type(c_ptr) :: data, config, model, uos, predictor
  integer(c_int) :: status
  real(c_double) :: accuracy

  kinds = [(mod(sample, int(clusters)), sample=1, total)]
  call observe(audio)
  call observe(magnetic)

  call check(rogsure_config_create(config))
  status = rogsure_config_set_int(config, 'clusters'//c_null_char, -1_c_int64_t)
  if (status /= rogsure_error_option) error stop 'a negative number of clusters was accepted'
  print '(2a)', 'refused: ', last_error()
  call check(rogsure_config_set_int(config, 'clusters'//c_null_char, clusters))

  data = rows(1_c_int64_t, seen)
  call check(rogsure_fit(data, config, model))
  call check(rogsure_model_uos(model, uos))
  call check(rogsure_predictor_create(uos, c_null_ptr, predictor))
  call rogsure_uos_free(uos)
  call rogsure_model_free(model)
  call rogsure_config_free(config)
  call rogsure_data_free(data)

  data = rows(seen + 1, fresh)
  call check(rogsure_predict(predictor, data, labels, c_null_ptr, fresh))
  call rogsure_data_free(data)
  call rogsure_predictor_free(predictor)

  call check(rogsure_accuracy(kinds(seen + 1:), labels, fresh, accuracy))
  print '(a, f5.3)', 'accuracy: ', accuracy
  if (accuracy <= 0.95) error stop 'the accuracy is too low'

contains

  ! One sensor: each kind of source is a tone of its own pitch, at any phase. That is a plane.
  subroutine observe(view)
    real(c_double), intent(out) :: view(:, :)
    integer :: phase, time
    do concurrent(phase=1:size(view, 1), time=1:size(view, 2))
      view(phase, time) = sin(0.5_c_double*(kinds(phase) + 1)*time + phase)
    end do
  end subroutine

  ! A data handle for `count` rows of both arrays. The column stride is the leading dimension.
  type(c_ptr) function rows(first, count) result(handle)
    integer(c_int64_t), intent(in) :: first, count
    call check(rogsure_data_create(count, handle))
    call check(rogsure_data_add_view_f64(handle, c_loc(audio(first, 1)), &
                                         size(audio, 2, c_int64_t), 1_c_int64_t, total))
    call check(rogsure_data_add_view_f64(handle, c_loc(magnetic(first, 1)), &
                                         size(magnetic, 2, c_int64_t), 1_c_int64_t, total))
  end function

end program
